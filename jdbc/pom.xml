<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tidemark</groupId>
    <artifactId>tidemark</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>tidemark-jdbc</artifactId>
  <description>Durable high-water marks for batch jobs, and the incremental loader. Bring your own JDBC driver.</description>

  <properties>
    <module.name>dev.tidemark.jdbc</module.name>
    <without.api>false</without.api>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tidemark</groupId>
      <artifactId>tidemark-job</artifactId>
    </dependency>
    <dependency>
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- The launcher builds without tests, and so need not fetch a broker. -->
    <profile>
      <id>with-servers</id>
      <activation>
        <property>
          <name>!launcher</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.tidemark</groupId>
          <artifactId>tidemark-testkit</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.mariadb.jdbc</groupId>
          <artifactId>mariadb-java-client</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>com.mysql</groupId>
          <artifactId>mysql-connector-j</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
