<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tidemark</groupId>
    <artifactId>tidemark</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>tidemark-sql</artifactId>
  <description>Turns SQL text into a plan.</description>

  <properties>
    <module.name>dev.tidemark.sql</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tidemark</groupId>
      <artifactId>tidemark-job</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.flink</groupId>
      <artifactId>flink-sql-parser</artifactId>
      <version>2.3.0</version>
      <!-- Parsing needs neither of these, and beside Flink they are Flink's to provide. -->
      <exclusions>
        <exclusion>
          <groupId>org.apache.flink</groupId>
          <artifactId>flink-annotations</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.google.code.findbugs</groupId>
          <artifactId>jsr305</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.jayway.jsonpath</groupId>
      <artifactId>json-path</artifactId>
      <version>3.0.0</version>
    </dependency>
  </dependencies>
</project>
