<?xml version="1.0"?>
<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>sales,science</value></property>
  <property><name>yarn.scheduler.capacity.root.sales.capacity</name><value>70</value></property>
  <property><name>yarn.scheduler.capacity.root.science.capacity</name><value>30</value></property>
  <property><name>yarn.scheduler.capacity.root.science.queues</name><value>lab,field</value></property>
  <property><name>yarn.scheduler.capacity.root.science.lab.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.science.field.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.workflow-priority-mappings</name><value>nightly:sales:1</value></property>
</configuration>
