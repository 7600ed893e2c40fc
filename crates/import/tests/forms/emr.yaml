Description: "Runs on
at the margin"
Name: !Ref name
Configurations:
  - Classification: yarn-site
    ConfigurationProperties:
      yarn.scheduler.capacity.root.queues: a,b
      yarn.scheduler.capacity.root.a.capacity: 25
      yarn.scheduler.capacity.root.b.capacity: 75
      yarn.scheduler.capacity.root.b.disable_preemption: true
      yarn.scheduler.minimum-allocation-mb: 512
