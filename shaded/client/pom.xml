<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.evenkeel</groupId>
    <artifactId>evenkeel-shaded-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>evenkeel-client</artifactId>
  <name>Evenkeel client</name>
  <description>Reads and watches the leader over gRPC.</description>

  <properties>
    <module.name>io.evenkeel.client</module.name>
    <unshaded.target>${maven.multiModuleProjectDirectory}/client/target</unshaded.target>
  </properties>

  <!-- The published POM lists all of these but the last. -->
  <dependencies>
    <dependency>
      <groupId>io.evenkeel</groupId>
      <artifactId>evenkeel-proto</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.evenkeel</groupId>
      <artifactId>evenkeel-client-unshaded</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <id>relocate</id>
            <configuration>
              <!-- It would drop evenkeel-proto, which the application may use beside our renamed copy. -->
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <filters combine.children="append">
                <!-- It only reads PEM, and puts keys in PKCS#8. -->
                <filter>
                  <artifact>org.bouncycastle:bcprov-jdk18on</artifact>
                  <includes>
                    <include>org/bouncycastle/asn1/*.class</include>
                    <include>org/bouncycastle/asn1/pkcs/PrivateKeyInfo.class</include>
                    <include>org/bouncycastle/asn1/x509/AlgorithmIdentifier.class</include>
                    <include>org/bouncycastle/asn1/x509/SubjectPublicKeyInfo.class</include>
                    <include>org/bouncycastle/util/**</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>io.evenkeel:evenkeel-client-unshaded</artifact>
                  <excludes>
                    <exclude>io/evenkeel/client/LeaderResolver*</exclude>
                    <exclude>META-INF/services/io.grpc.NameResolverProvider</exclude>
                  </excludes>
                </filter>
              </filters>
            </configuration>
          </execution>
          <!-- The resolver plugs into the application's gRPC, so it goes in afterwards, as it was compiled. -->
          <execution>
            <id>add-resolver</id>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <artifactSet>
                <includes>
                  <include>io.evenkeel:evenkeel-client-unshaded</include>
                </includes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>io.evenkeel:evenkeel-client-unshaded</artifact>
                  <includes>
                    <include>io/evenkeel/client/LeaderResolver*</include>
                    <include>META-INF/services/io.grpc.NameResolverProvider</include>
                  </includes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
