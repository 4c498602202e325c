<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.pocketbus</groupId>
    <artifactId>pocketbus-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <!--
    The Azure SDK is on Netty 4.1 and Spring Boot 4 on 4.2, so ours has other package names and is nobody's dependency.
    The jar is made before compilation, so that the modules which use it also build with a plain "mvn test".
  -->
  <artifactId>broker-shaded</artifactId>
  <name>Pocketbus relocated libraries</name>
  <description>Netty under the package io.pocketbus.shaded.netty, for broker-amqp alone.</description>

  <properties>
    <netty.version>4.2.21.Final</netty.version>
    <maven.main.skip>true</maven.main.skip>
    <maven.test.skip>true</maven.test.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-codec-http</artifactId>
      <version>${netty.version}</version>
      <optional>true</optional>
      <exclusions>
        <exclusion>
          <groupId>io.netty</groupId>
          <artifactId>netty-codec-compression</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <!-- Relocating takes seconds and makes every module downstream recompile, so it waits for a change here. -->
            <phase>initialize</phase>
            <goals>
              <goal>uptodate-property</goal>
            </goals>
            <configuration>
              <name>already.relocated</name>
              <fileSet>
                <directory>${basedir}</directory>
                <includes>
                  <include>pom.xml</include>
                  <include>src/**</include>
                </includes>
                <mapper>
                  <type>merge</type>
                  <to>target/original-${project.build.finalName}.jar</to>
                </mapper>
              </fileSet>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <phase>generate-resources</phase>
            <configuration>
              <classesDirectory>${basedir}/src/main/notice</classesDirectory>
              <archive>
                <manifestEntries>
                  <Automatic-Module-Name>io.pocketbus.shaded</Automatic-Module-Name>
                </manifestEntries>
              </archive>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>process-resources</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <skip>${already.relocated}</skip>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <relocations>
                <relocation>
                  <pattern>io.netty</pattern>
                  <shadedPattern>io.pocketbus.shaded.netty</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>io.netty:*</artifact>
                  <includes>
                    <include>io/netty/**</include>
                  </includes>
                  <excludes>
                    <exclude>io/netty/handler/codec/spdy/**</exclude>
                    <exclude>io/netty/handler/codec/rtsp/**</exclude>
                    <exclude>io/netty/handler/codec/http/multipart/**</exclude>
                    <exclude>io/netty/handler/codec/http/websocketx/extensions/**</exclude>
                    <exclude>io/netty/handler/pcap/**</exclude>
                    <exclude>io/netty/handler/traffic/**</exclude>
                  </excludes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
