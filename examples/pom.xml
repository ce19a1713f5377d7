<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.evenkeel</groupId>
    <artifactId>evenkeel-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>evenkeel-examples</artifactId>
  <description>Small applications that the build compiles and runs.</description>

  <properties>
    <module.name>io.evenkeel.examples</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.evenkeel</groupId>
      <artifactId>evenkeel-raft-node</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
