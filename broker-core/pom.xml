<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.pocketbus</groupId>
    <artifactId>pocketbus-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>broker-core</artifactId>
  <name>Pocketbus core</name>
  <description>An in-process Azure Service Bus namespace: the engine, the rule language, time and the trace.</description>

  <dependencies>
    <dependency>
      <groupId>io.pocketbus</groupId>
      <artifactId>broker-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.lincheck</groupId>
      <artifactId>lincheck</artifactId>
      <version>3.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- The behaviour suite, which other back ends run again. -->
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Mutation testing of the engine and the rule language; see docs/proof.md. -->
      <id>mutation</id>
      <activation>
        <property>
          <name>mutation</name>
        </property>
      </activation>
      <properties>
        <mutation.classes>io.pocketbus.core.engine.*,io.pocketbus.core.routing.*,io.pocketbus.core.entity.*,io.pocketbus.core.delivery.*,io.pocketbus.core.runtime.*,io.pocketbus.core.policy.*,io.pocketbus.core.rules.*</mutation.classes>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-maven</artifactId>
            <version>1.30.2</version>
            <dependencies>
              <dependency>
                <groupId>org.pitest</groupId>
                <artifactId>pitest-junit5-plugin</artifactId>
                <version>1.2.3</version>
              </dependency>
            </dependencies>
            <executions>
              <execution>
                <phase>process-test-classes</phase>
                <goals>
                  <goal>mutationCoverage</goal>
                </goals>
                <configuration>
                  <targetClasses>${mutation.classes}</targetClasses>
                  <targetTests>io.pocketbus.*</targetTests>
                  <!-- PIT repeats the tests for each class it mutates. These are slow, race threads or start a JVM. -->
                  <excludedTestClasses>
                    <class>io.pocketbus.proof.*</class>
                    <class>io.pocketbus.fuzz.*</class>
                    <class>io.pocketbus.clients.*Processor*</class>
                    <class>io.pocketbus.clients.AutoLockRenewerTest</class>
                    <class>io.pocketbus.core.config.*</class>
                    <class>io.pocketbus.core.JsonBodyTest</class>
                    <class>io.pocketbus.core.CompetingReceiversTest</class>
                    <class>io.pocketbus.core.FreshJvmTest</class>
                    <class>io.pocketbus.core.LayeringTest</class>
                    <class>io.pocketbus.core.RealTimeTest</class>
                    <class>io.pocketbus.core.StructureTest</class>
                  </excludedTestClasses>
                  <jvmArgs>
                    <arg>-Xmx1g</arg>
                    <arg>-XX:+UseSerialGC</arg>
                    <arg>-XX:TieredStopAtLevel=1</arg>
                  </jvmArgs>
                  <verbosity>NO_SPINNER</verbosity>
                  <mutationThreshold>85</mutationThreshold>
                  <outputFormats>HTML,CSV</outputFormats>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
