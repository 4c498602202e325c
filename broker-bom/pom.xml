<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, since importing it would then also fix the versions of the libraries that we build with. -->
  <groupId>io.pocketbus</groupId>
  <artifactId>broker-bom</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>

  <name>Pocketbus BOM</name>
  <description>Keeps the Pocketbus modules at one version.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
      <distribution>repo</distribution>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.pocketbus</groupId>
        <artifactId>broker-api</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.pocketbus</groupId>
        <artifactId>broker-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.pocketbus</groupId>
        <artifactId>broker-test</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.pocketbus</groupId>
        <artifactId>broker-amqp</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.pocketbus</groupId>
        <artifactId>broker-spring</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.pocketbus</groupId>
        <artifactId>broker-explorer</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>io.pocketbus</groupId>
        <artifactId>broker-azure</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
</project>
