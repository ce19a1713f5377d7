<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.evenkeel</groupId>
    <artifactId>evenkeel-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>evenkeel-chaos-tests</artifactId>
  <description>Real processes, real faults and a history checker.</description>

  <properties>
    <module.name>io.evenkeel.chaos</module.name>
    <module.application>true</module.application>
    <!-- One of them sleeps through LongFreezeTest. -->
    <forkCount>3</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.evenkeel</groupId>
      <artifactId>evenkeel-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
