<configuration>
  <property><name>yarn.resourcemanager.hostname</name><value>rm.example.org</value></property>
  <property><name>yarn.resourcemanager.zk-auth</name><value>digest:yarn:not-a-real-secret</value></property>
  <property><name>yarn.resourcemanager.scheduler.monitor.enable</name><value>true</value></property>
  <property><name>yarn.nodemanager.resource.memory-mb</name><value>32768</value></property>
  <property><name>yarn.scheduler.capacity.root.prod.user-limit-factor</name><value>1.5</value></property>
</configuration>
