<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.evenkeel</groupId>
    <artifactId>evenkeel-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>evenkeel-compatibility</artifactId>
  <packaging>pom</packaging>
  <description>Outside applications that embed Evenkeel beside other versions of its libraries.</description>

  <properties>
    <module.application>true</module.application>
    <folder>${project.build.directory}/repository</folder>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.evenkeel</groupId>
      <artifactId>evenkeel-spring-boot-starter</artifactId>
    </dependency>
    <!-- Makes the certificates. -->
    <dependency>
      <groupId>io.evenkeel</groupId>
      <artifactId>evenkeel-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <profiles>
    <!-- A few of the hosts, against the jars of this build. `run` alone takes them all. -->
    <profile>
      <id>some-hosts</id>
      <activation>
        <os>
          <family>unix</family>
        </os>
        <property>
          <name>!skipTests</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-invoker-plugin</artifactId>
            <version>3.9.1</version>
            <executions>
              <execution>
                <goals>
                  <goal>install</goal>
                </goals>
                <configuration>
                  <localRepositoryPath>${folder}</localRepositoryPath>
                  <skipInstallation>${maven.test.skip}</skipInstallation>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>integration-test</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <skip>${maven.test.skip}</skip>
                  <executable>${project.basedir}/run</executable>
                  <commandlineArgs>client-alone one-artifact-after google-26.76 netty-4.1 blocked-logger starter-boot-4</commandlineArgs>
                  <environmentVariables>
                    <REPOSITORY>${folder}</REPOSITORY>
                    <MAVEN_CACHE>${settings.localRepository}</MAVEN_CACHE>
                    <MVN>${maven.home}/bin/mvn</MVN>
                  </environmentVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
