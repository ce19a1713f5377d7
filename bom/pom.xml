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
                <id>require-home</id>
                <goals>
                  <goal>enforce</goal>
                </goals>
                <configuration>
                  <rules>
                    <requireProperty>
                      <property>project.url</property>
                      <message>Put the project's url in bom/pom.xml before a release.</message>
                    </requireProperty>
                    <requireProperty>
                      <property>project.scm.url</property>
                      <message>Put the project's scm.url in bom/pom.xml before a release.</message>
                    </requireProperty>
                    <requireProperty>
                      <property>project.scm.connection</property>
                      <message>Put the project's scm.connection in bom/pom.xml before a release.</message>
                    </requireProperty>
                    <requireProperty>
                      <property>project.scm.developerConnection</property>
                      <message>Put the project's scm.developerConnection in bom/pom.xml before a release.</message>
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
