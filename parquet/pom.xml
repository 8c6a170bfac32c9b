<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tidemark</groupId>
    <artifactId>tidemark</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>tidemark-parquet</artifactId>
  <description>Reads and writes Parquet files, without Hadoop.</description>

  <properties>
    <module.name>dev.tidemark.parquet</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tidemark</groupId>
      <artifactId>tidemark-formats</artifactId>
    </dependency>
    <!-- parquet-java, with stand-ins for the classes of Hadoop that it names. -->
    <dependency>
      <groupId>blue.strategic.parquet</groupId>
      <artifactId>parquet-floor</artifactId>
      <version>2.3</version>
      <exclusions>
        <exclusion>
          <groupId>io.airlift</groupId>
          <artifactId>aircompressor</artifactId>
        </exclusion>
        <exclusion>
          <groupId>javax.annotation</groupId>
          <artifactId>javax.annotation-api</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- The codecs are the ones that Kafka's client uses. -->
    <dependency>
      <groupId>org.xerial.snappy</groupId>
      <artifactId>snappy-java</artifactId>
      <version>1.1.10.7</version>
    </dependency>
    <dependency>
      <groupId>at.yawk.lz4</groupId>
      <artifactId>lz4-java</artifactId>
      <version>1.11.2</version>
    </dependency>
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <!-- The launcher builds without tests, and so need not fetch a database. -->
    <profile>
      <id>with-duckdb</id>
      <activation>
        <property>
          <name>!launcher</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.duckdb</groupId>
          <artifactId>duckdb_jdbc</artifactId>
          <version>2.0.0.1</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
