<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.pocketbus</groupId>
    <artifactId>pocketbus-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>compatibility</artifactId>
  <name>Pocketbus compatibility</name>
  <description>Tests of how Pocketbus fits into other projects, and of its API against the released one. Not published.</description>
  <packaging>pom</packaging>

  <modules>
    <module>released-api</module>
    <module>module-path</module>
    <module>class-path</module>
    <!-- These three run the tests of class-path. They have no parent, so Maven picks versions as it does for a user. -->
    <module>pocketbus-first</module>
    <module>sdk-first</module>
    <module>spring-boot-bom</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.source.skip>true</maven.source.skip>
  </properties>
</project>
