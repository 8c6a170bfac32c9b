<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tidemark</groupId>
    <artifactId>tidemark</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>tidemark-runtime</artifactId>
  <description>Reads job files, opens their inputs and outputs, and runs them.</description>

  <properties>
    <module.name>dev.tidemark.runtime</module.name>
    <without.api>false</without.api>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tidemark</groupId>
      <artifactId>tidemark-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tidemark</groupId>
      <artifactId>tidemark-formats</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tidemark</groupId>
      <artifactId>tidemark-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tidemark</groupId>
      <artifactId>tidemark-kafka</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tidemark</groupId>
      <artifactId>tidemark-monitor</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tidemark</groupId>
      <artifactId>tidemark-parquet</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tidemark</groupId>
      <artifactId>tidemark-schemas</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tidemark</groupId>
      <artifactId>tidemark-sql</artifactId>
    </dependency>
    <dependency>
      <groupId>org.snakeyaml</groupId>
      <artifactId>snakeyaml-engine</artifactId>
      <version>3.2</version>
    </dependency>
  </dependencies>
</project>
