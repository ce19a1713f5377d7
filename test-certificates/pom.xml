<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.evenkeel</groupId>
    <artifactId>evenkeel-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>evenkeel-test-certificates</artifactId>
  <description>Certificates for the tests of the client and the node.</description>

  <properties>
    <module.name>io.evenkeel.testcertificates</module.name>
    <module.application>true</module.application>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-pkitesting</artifactId>
      <version>4.2.17.Final</version>
    </dependency>
  </dependencies>
</project>
