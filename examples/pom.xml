<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tidemark</groupId>
    <artifactId>tidemark</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>tidemark-examples</artifactId>
  <description>Runnable examples of the library and the engine.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tidemark</groupId>
      <artifactId>tidemark-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tidemark</groupId>
      <artifactId>tidemark-kafka</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tidemark</groupId>
      <artifactId>tidemark-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <properties>
    <module.name>dev.tidemark.examples</module.name>
    <maven.install.skip>true</maven.install.skip>
  </properties>
</project>
