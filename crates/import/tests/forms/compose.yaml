rm:
  environment:
    - YARN-SITE.XML_yarn.scheduler.capacity.root.queues=a,b
    - YARN-SITE.XML_yarn.scheduler.capacity.root.a.capacity=25
    - YARN-SITE.XML_yarn.scheduler.capacity.root.b.capacity=75
    - YARN-SITE.XML_yarn.scheduler.capacity.root.b.disable_preemption=true
    - YARN-SITE.XML_yarn.scheduler.minimum-allocation-mb=512
