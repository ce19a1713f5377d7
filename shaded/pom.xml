<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.evenkeel</groupId>
    <artifactId>evenkeel-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>evenkeel-shaded-parent</artifactId>
  <packaging>pom</packaging>
  <name>Evenkeel shaded jars</name>
  <description>Packs the client and the node with renamed copies of their libraries, so that no version can clash.</description>

  <modules>
    <module>client</module>
    <module>raft-node</module>
  </modules>

  <build>
    <!-- What the packed libraries' licences ask for, and their own jars leave out. -->
    <resources>
      <resource>
        <directory>${maven.multiModuleProjectDirectory}/shaded/notices</directory>
      </resource>
      <resource>
        <directory>${maven.multiModuleProjectDirectory}</directory>
        <targetPath>META-INF</targetPath>
        <includes>
          <include>LICENSE</include>
        </includes>
      </resource>
    </resources>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <configuration>
            <!-- Otherwise a second build would shade the first one's result. -->
            <forceCreation>true</forceCreation>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <executions>
            <execution>
              <id>relocate</id>
              <goals>
                <goal>shade</goal>
              </goals>
              <configuration>
                <artifactSet>
                  <excludes>
                    <!-- Shared with the application. -->
                    <exclude>org.slf4j:*</exclude>
                    <exclude>org.jspecify:*</exclude>
                    <!-- Annotations that nothing reads at run time. -->
                    <exclude>*:*annotations</exclude>
                    <exclude>*:jsr305</exclude>
                  </excludes>
                </artifactSet>
                <relocations>
                  <relocation>
                    <pattern>com.google.</pattern>
                    <shadedPattern>io.evenkeel.shaded.com.google.</shadedPattern>
                  </relocation>
                  <relocation>
                    <pattern>io.evenkeel.proto.</pattern>
                    <shadedPattern>io.evenkeel.shaded.io.evenkeel.proto.</shadedPattern>
                  </relocation>
                  <relocation>
                    <pattern>io.grpc.</pattern>
                    <shadedPattern>io.evenkeel.shaded.io.grpc.</shadedPattern>
                  </relocation>
                  <relocation>
                    <pattern>io.netty.</pattern>
                    <shadedPattern>io.evenkeel.shaded.io.netty.</shadedPattern>
                  </relocation>
                  <relocation>
                    <pattern>io.perfmark.</pattern>
                    <shadedPattern>io.evenkeel.shaded.io.perfmark.</shadedPattern>
                  </relocation>
                  <relocation>
                    <pattern>io.prometheus.</pattern>
                    <shadedPattern>io.evenkeel.shaded.io.prometheus.</shadedPattern>
                  </relocation>
                  <relocation>
                    <pattern>org.bouncycastle.asn1.</pattern>
                    <shadedPattern>io.evenkeel.shaded.org.bouncycastle.asn1.</shadedPattern>
                  </relocation>
                  <relocation>
                    <pattern>org.bouncycastle.util.</pattern>
                    <shadedPattern>io.evenkeel.shaded.org.bouncycastle.util.</shadedPattern>
                  </relocation>
                  <!-- The libraries log on threads that leases need, so they get loggers that do not block. -->
                  <relocation>
                    <pattern>org.slf4j.LoggerFactory</pattern>
                    <shadedPattern>io.evenkeel.client.internal.log.LibraryLoggers</shadedPattern>
                  </relocation>
                  <!-- Its loggers are named after its classes, and users silence them as org.apache.ratis. -->
                  <relocation>
                    <pattern>org.apache.ratis.</pattern>
                    <shadedPattern>org.apache.ratis.evenkeel.</shadedPattern>
                  </relocation>
                </relocations>
                <filters>
                  <filter>
                    <artifact>*:*</artifact>
                    <excludes>
                      <exclude>**/module-info.class</exclude>
                      <exclude>**/*.proto</exclude>
                      <exclude>META-INF/INDEX.LIST</exclude>
                      <exclude>META-INF/DEPENDENCIES</exclude>
                      <exclude>META-INF/io.netty.versions.properties</exclude>
                      <exclude>META-INF/native-image/**</exclude>
                      <exclude>META-INF/proguard/**</exclude>
                      <exclude>META-INF/services/reactor.*</exclude>
                      <!-- Unused, and under licences of their own. -->
                      <exclude>io/netty/handler/codec/compression/Bzip2*</exclude>
                      <exclude>io/netty/handler/codec/compression/FastLz*</exclude>
                      <exclude>io/netty/handler/codec/http/websocketx/**</exclude>
                    </excludes>
                  </filter>
                </filters>
                <transformers>
                  <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                  <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer"/>
                  <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                    <resource>META-INF/NOTICE</resource>
                  </transformer>
                </transformers>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <!-- The sources and Javadoc are those of the module that is packed. -->
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>build-helper-maven-plugin</artifactId>
          <version>3.6.1</version>
          <executions>
            <execution>
              <goals>
                <goal>attach-artifact</goal>
              </goals>
              <configuration>
                <skipAttach>${quick}</skipAttach>
                <artifacts>
                  <artifact>
                    <file>${unshaded.target}/${project.artifactId}-unshaded-${project.version}-sources.jar</file>
                    <classifier>sources</classifier>
                  </artifact>
                  <artifact>
                    <file>${unshaded.target}/${project.artifactId}-unshaded-${project.version}-javadoc.jar</file>
                    <classifier>javadoc</classifier>
                  </artifact>
                </artifacts>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
