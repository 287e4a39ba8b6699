<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.teraleaf</groupId>
    <artifactId>teraleaf</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>teraleaf-execution</artifactId>
  <description>Operators, functions and the expression compiler.</description>

  <properties>
    <!-- Only the optimizing compiler turns the Vector API into SIMD instructions. -->
    <argLine/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.teraleaf</groupId>
      <artifactId>teraleaf-sql</artifactId>
    </dependency>
    <dependency>
      <groupId>io.teraleaf</groupId>
      <artifactId>teraleaf-storage</artifactId>
    </dependency>
    <dependency>
      <groupId>io.teraleaf</groupId>
      <artifactId>teraleaf-core</artifactId>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
    </dependency>
  </dependencies>
</project>
