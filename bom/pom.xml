<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of other libraries users would import with it. -->
  <groupId>dev.tidemark</groupId>
  <artifactId>tidemark-bom</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>
  <description>The versions of Tidemark's libraries.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.tidemark</groupId>
        <artifactId>tidemark-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidemark</groupId>
        <artifactId>tidemark-job</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidemark</groupId>
        <artifactId>tidemark-engine</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidemark</groupId>
        <artifactId>tidemark-formats</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidemark</groupId>
        <artifactId>tidemark-parquet</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidemark</groupId>
        <artifactId>tidemark-schemas</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidemark</groupId>
        <artifactId>tidemark-sql</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidemark</groupId>
        <artifactId>tidemark-kafka</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidemark</groupId>
        <artifactId>tidemark-flink</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidemark</groupId>
        <artifactId>tidemark-jdbc</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.tidemark</groupId>
        <artifactId>tidemark-runtime</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <!-- So that "mvn spotless:apply" finds the plugin in the first module. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
