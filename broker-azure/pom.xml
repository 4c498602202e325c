<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.pocketbus</groupId>
    <artifactId>pocketbus-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>broker-azure</artifactId>
  <name>Pocketbus Azure</name>
  <description>Runs the Pocketbus clients on Azure Service Bus, through Microsoft's SDK.</description>

  <properties>
    <test.timeout>60 s</test.timeout>
    <test.threads>6</test.threads>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.pocketbus</groupId>
      <artifactId>broker-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.azure</groupId>
      <artifactId>azure-messaging-servicebus</artifactId>
    </dependency>
    <dependency>
      <groupId>io.pocketbus</groupId>
      <artifactId>broker-amqp</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.pocketbus</groupId>
      <artifactId>broker-core</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.pocketbus</groupId>
      <artifactId>broker-test</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <dependenciesToScan>
            <dependency>io.pocketbus:broker-core:test-jar</dependency>
          </dependenciesToScan>
          <includes>
            <include>io/pocketbus/azure/**/*Test.java</include>
            <include>io/pocketbus/behaviour/*Test.java</include>
          </includes>
          <!-- Short runs end before the optimising compiler pays for itself. -->
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
          <properties>
            <!-- Each test has a namespace or a prefix of its own, and most of its time goes on waiting. -->
            <configurationParameters>
              junit.jupiter.execution.timeout.default = ${test.timeout}
              junit.jupiter.execution.timeout.mode = disabled_on_debug
              junit.jupiter.extensions.autodetection.enabled = true
              junit.jupiter.execution.parallel.enabled = true
              junit.jupiter.execution.parallel.mode.classes.default = concurrent
              junit.jupiter.execution.parallel.config.strategy = fixed
              junit.jupiter.execution.parallel.config.fixed.parallelism = ${test.threads}
              junit.jupiter.execution.parallel.config.fixed.max-pool-size = ${test.threads}
            </configurationParameters>
          </properties>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Runs the behaviour suite against the namespace in POCKETBUS_CONNECTION_STRING; see docs/azure.md. -->
      <id>agreement</id>
      <activation>
        <property>
          <name>agreement</name>
        </property>
      </activation>
      <properties>
        <test.timeout>5 m</test.timeout>
        <test.threads>12</test.threads>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <skipTests>false</skipTests>
              <excludes>
                <exclude>io/pocketbus/azure/**</exclude>
              </excludes>
              <forkedProcessTimeoutInSeconds>0</forkedProcessTimeoutInSeconds>
              <systemPropertyVariables>
                <agreement>true</agreement>
              </systemPropertyVariables>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
