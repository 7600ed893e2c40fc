package headroom;

import java.io.File;
import java.io.FileOutputStream;
import java.io.OutputStream;
import javax.xml.bind.JAXBContext;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.conf.MutableCSConfigurationProvider;
import org.apache.hadoop.yarn.webapp.dao.SchedConfUpdateInfo;

/** The body of a PUT to scheduler-conf, read and applied by the classes that a ResourceManager uses for it. */
final class Mutation {
  static void apply(String name) throws Exception {
    // Without this, the JAXB that Hadoop ships defines classes in a way that Java 17 forbids.
    System.setProperty("com.sun.xml.bind.v2.bytecode.ClassTailor.noOptimize", "true");
    Object body = JAXBContext.newInstance(SchedConfUpdateInfo.class).createUnmarshaller().unmarshal(new File(name + ".xml"));
    Configuration before = new Configuration(false);
    before.addResource(new File(name + ".before.xml").toURI().toURL());
    Configuration after = new MutableCSConfigurationProvider(null).applyChanges(before, (SchedConfUpdateInfo) body);
    try (OutputStream out = new FileOutputStream(name + ".after.xml")) {
      after.writeXml(out);
    }
  }
}
