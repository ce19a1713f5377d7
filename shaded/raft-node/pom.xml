<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.evenkeel</groupId>
    <artifactId>evenkeel-shaded-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>evenkeel-raft-node</artifactId>
  <name>Evenkeel node</name>
  <description>The node that applications embed.</description>

  <properties>
    <module.name>io.evenkeel</module.name>
    <unshaded.target>${maven.multiModuleProjectDirectory}/raft-node/target</unshaded.target>
  </properties>

  <!-- The published POM lists all of these but the last. -->
  <dependencies>
    <dependency>
      <groupId>io.evenkeel</groupId>
      <artifactId>evenkeel-client</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.dropwizard.metrics</groupId>
      <artifactId>metrics-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.oshi</groupId>
      <artifactId>oshi-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.evenkeel</groupId>
      <artifactId>evenkeel-raft-node-unshaded</artifactId>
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
              <artifactSet>
                <excludes combine.children="append">
                  <!-- In the public API. -->
                  <exclude>io.dropwizard.metrics:*</exclude>
                  <!-- Native code finds JNA by its name. -->
                  <exclude>com.github.oshi:*</exclude>
                  <exclude>net.java.dev.jna:*</exclude>
                  <!-- Already in the client's jar. -->
                  <exclude>io.evenkeel:evenkeel-client*</exclude>
                  <exclude>io.evenkeel:evenkeel-proto</exclude>
                  <exclude>com.google.*:*</exclude>
                  <exclude>io.netty:*</exclude>
                  <exclude>io.perfmark:*</exclude>
                  <exclude>org.bouncycastle:*</exclude>
                  <exclude>io.grpc:grpc-api</exclude>
                  <exclude>io.grpc:grpc-context</exclude>
                  <exclude>io.grpc:grpc-core</exclude>
                  <exclude>io.grpc:grpc-netty</exclude>
                  <exclude>io.grpc:grpc-protobuf*</exclude>
                  <exclude>io.grpc:grpc-stub</exclude>
                  <exclude>io.grpc:grpc-util</exclude>
                </excludes>
              </artifactSet>
              <relocations combine.children="append">
                <!-- To nowhere. Ratis's libraries then do without it, and JDK 24 and later have nothing to warn of. -->
                <relocation>
                  <pattern>sun.misc.Unsafe</pattern>
                  <shadedPattern>io.evenkeel.shaded.NoUnsafe</shadedPattern>
                </relocation>
              </relocations>
              <filters combine.children="append">
                <!-- Raft travels over our own gRPC, so the copy that Ratis carries is dead weight. -->
                <filter>
                  <artifact>org.apache.ratis:ratis-thirdparty-misc</artifact>
                  <includes>
                    <include>org/apache/ratis/thirdparty/com/google/common/**</include>
                    <include>org/apache/ratis/thirdparty/com/google/protobuf/**</include>
                    <include>org/apache/ratis/thirdparty/com/google/thirdparty/**</include>
                    <include>org/apache/ratis/thirdparty/io/netty/buffer/**</include>
                    <include>org/apache/ratis/thirdparty/io/netty/util/**</include>
                    <include>META-INF/LICENSE*</include>
                    <include>META-INF/NOTICE*</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>io.grpc:grpc-services</artifact>
                  <includes>
                    <include>io/grpc/health/**</include>
                    <include>io/grpc/reflection/**</include>
                    <include>io/grpc/protobuf/services/ProtoReflectionService*</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>org.webjars.npm:uplot</artifact>
                  <includes>
                    <include>**/uPlot.iife.min.js</include>
                    <include>**/uPlot.min.css</include>
                    <include>**/LICENSE</include>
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
