<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" child.project.url.inherit.append.path="false">
  <modelVersion>4.0.0</modelVersion>

  <!-- The parent of the whole build, and not its child: a BOM hands on every version that it inherits. -->
  <groupId>io.evenkeel</groupId>
  <artifactId>evenkeel-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <name>Evenkeel BOM</name>
  <description>The versions of Evenkeel's libraries, and of nothing else.</description>
  <!-- The project has no public home yet. The release profile refuses this address, and those under scm. -->
  <url>https://placeholder.invalid/evenkeel</url>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <developers>
    <developer>
      <id>evenkeel</id>
      <name>The Evenkeel project</name>
    </developer>
  </developers>

  <scm child.scm.connection.inherit.append.path="false" child.scm.developerConnection.inherit.append.path="false"
      child.scm.url.inherit.append.path="false">
    <connection>scm:git:https://placeholder.invalid/evenkeel.git</connection>
    <developerConnection>scm:git:ssh://git@placeholder.invalid/evenkeel.git</developerConnection>
    <url>https://placeholder.invalid/evenkeel</url>
  </scm>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.evenkeel</groupId>
        <artifactId>evenkeel-raft-node</artifactId>
        <version>${project.version}</version>
      </dependency>
            <dependency>
        <groupId>io.evenkeel</groupId>
        <artifactId>evenkeel-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.evenkeel</groupId>
        <artifactId>evenkeel-client</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.evenkeel</groupId>
        <artifactId>evenkeel-proto</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-install-plugin</artifactId>
        <version>3.2.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-deploy-plugin</artifactId>
        <version>3.2.0</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>release</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-enforcer-plugin</artifactId>
            <version>3.7.0</version>
            <executions>
              <execution>
                <id>no-placeholder-home</id>
                <goals>
                  <goal>enforce</goal>
                </goals>
                <configuration>
                  <rules>
                    <requireProperty>
                      <property>project.url</property>
                      <regex>(?!.*\.invalid\b).+</regex>
                      <regexMessage>Put the project's real url in bom/pom.xml before a release.</regexMessage>
                    </requireProperty>
                    <requireProperty>
                      <property>project.scm.url</property>
                      <regex>(?!.*\.invalid\b).+</regex>
                      <regexMessage>Put the project's real scm.url in bom/pom.xml before a release.</regexMessage>
                    </requireProperty>
                    <requireProperty>
                      <property>project.scm.connection</property>
                      <regex>(?!.*\.invalid\b).+</regex>
                      <regexMessage>Put the project's real scm.connection in bom/pom.xml before a release.</regexMessage>
                    </requireProperty>
                    <requireProperty>
                      <property>project.scm.developerConnection</property>
                      <regex>(?!.*\.invalid\b).+</regex>
                      <regexMessage>Put the project's real scm.developerConnection in bom/pom.xml before a release.</regexMessage>
                    </requireProperty>
                  </rules>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-gpg-plugin</artifactId>
            <version>3.2.8</version>
            <configuration>
              <skip>${maven.deploy.skip}</skip>
            </configuration>
            <executions>
              <execution>
                <goals>
                  <goal>sign</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
