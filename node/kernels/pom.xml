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

  <artifactId>teraleaf-kernels</artifactId>
  <description>SIMD loops over packed codes, each with a scalar twin.</description>

  <properties>
    <!-- Only the optimizing compiler turns the Vector API into SIMD instructions. -->
    <argLine/>
  </properties>

  <build>
    <plugins>
      <plugin>
        <!-- The widths of NEON and AVX-512 too; the JDK emulates a width that the CPU lacks. -->
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>vectors-of-128-bits</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>@{argLine} ${runtime.flags} -Dteraleaf.vectorBits=128</argLine>
            </configuration>
          </execution>
          <execution>
            <id>vectors-of-512-bits</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>@{argLine} ${runtime.flags} -Dteraleaf.vectorBits=512</argLine>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
