<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.pocketbus</groupId>
    <artifactId>compatibility</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>compatibility-class-path</artifactId>
  <name>Pocketbus compatibility: class path</name>
  <description>Tests that mix Pocketbus with Microsoft's SDK, on the versions that we build with.</description>

  <dependencies>
    <dependency>
      <groupId>io.pocketbus</groupId>
      <artifactId>broker-test</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.pocketbus</groupId>
      <artifactId>broker-amqp</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.pocketbus</groupId>
      <artifactId>broker-azure</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
