<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property>
    <name>
      yarn.scheduler.capacity.root.queues
    </name>
    <value>prod, dev</value>
  </property>
  <property><name>yarn.scheduler.capacity.root.dev.maximum-capacity</name><value>${dev.ceiling}</value></property>
  <property><name>yarn.scheduler.capacity.root.dev.capacity</name><value>30</value></property>
  <property><name>yarn.scheduler.capacity.root.dev.acl_administer_queue</name><value>ana</value></property>
  <property name="yarn.scheduler.capacity.root.prod.capacity" value="70"/>
  <property><name>yarn.scheduler.capacity.root.prod.user-limit-factor</name><value> 1.5 </value></property>
  <!-- <property><name>yarn.scheduler.capacity.root.prod.state</name><value>STOPPED</value></property> -->
  <property><name>yarn.scheduler.capacity.queue-mappings</name><value></value></property>
  <property><name>dev.ceiling</name><value>50</value></property>
</configuration>
