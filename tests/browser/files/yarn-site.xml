<?xml version="1.0"?>
<configuration>
  <property><name>yarn.nodemanager.resource.memory-mb</name><value>24576</value></property>
  <property><name>yarn.resourcemanager.scheduler.monitor.enable</name><value>true</value></property>
  <property><name>yarn.resourcemanager.zk-auth</name><value>digest:made-up-secret</value></property>
</configuration>
