<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.evenkeel</groupId>
    <artifactId>evenkeel-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>evenkeel-cli</artifactId>
  <description>The evenkeel command.</description>

  <properties>
    <module.name>io.evenkeel.cli</module.name>
    <module.application>true</module.application>
    <!-- These tests mostly wait for leases and cycles. -->
    <forkCount>3</forkCount>
    <process.tests>**/demo/*Test.java, **/run/*Test.java, **/serve/*Test.java</process.tests>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.evenkeel</groupId>
      <artifactId>evenkeel-raft-node-unshaded</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.evenkeel</groupId>
      <artifactId>evenkeel-client-unshaded</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
      <version>2.7</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-csv</artifactId>
      <version>1.14.1</version>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcprov-jdk18on</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
    </dependency>
    <!-- For the build's last step, and not packed. -->
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
      <version>9.10.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <!-- What the packed libraries' licences ask for, and their own jars leave out. -->
      <resource>
        <directory>${maven.multiModuleProjectDirectory}/shaded/notices</directory>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>default-test</id>
            <configuration>
              <excludes>
                <exclude>${process.tests}</exclude>
              </excludes>
            </configuration>
          </execution>
          <!-- These start the command many times, so they wait for the jar that users run, and its archive. -->
          <execution>
            <id>packed-command</id>
            <phase>integration-test</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <includes>
                <include>${process.tests}</include>
              </includes>
              <systemPropertyVariables>
                <evenkeel.packed>${project.build.directory}/evenkeel</evenkeel.packed>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <outputFile>${project.build.directory}/evenkeel.jar</outputFile>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/*.SF</exclude>
                    <exclude>META-INF/*.DSA</exclude>
                    <exclude>META-INF/*.RSA</exclude>
                    <exclude>**/module-info.class</exclude>
                  </excludes>
                </filter>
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
                  <!-- Without this class its protobuf does without sun.misc.Unsafe, of which JDK 24 and later warn. -->
                  <excludes>
                    <exclude>org/apache/ratis/thirdparty/com/google/protobuf/UnsafeUtil$1.class</exclude>
                  </excludes>
                </filter>
                <!-- Only its encodings are used, and none of its 8 MB of ciphers. -->
                <filter>
                  <artifact>org.bouncycastle:bcprov-jdk18on</artifact>
                  <includes>
                    <include>org/bouncycastle/asn1/**</include>
                    <include>org/bouncycastle/crypto/*.class</include>
                    <include>org/bouncycastle/internal/asn1/**</include>
                    <include>org/bouncycastle/util/**</include>
                  </includes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>io.evenkeel.cli.Main</mainClass>
                  <manifestEntries>
                    <!-- For JNA, which reads the load on systems other than Linux. -->
                    <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
                  </manifestEntries>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE.txt</resource>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>class-archive</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <classpathScope>compile</classpathScope>
              <arguments>
                <argument>-XX:TieredStopAtLevel=1</argument>
                <argument>-cp</argument>
                <classpath/>
                <argument>io.evenkeel.cli.startup.ClassArchive</argument>
                <argument>${project.build.directory}/evenkeel.jar</argument>
                <argument>${project.build.directory}/evenkeel.jsa</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
