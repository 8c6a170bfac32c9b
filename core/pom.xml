<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tidemark</groupId>
    <artifactId>tidemark</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>tidemark-core</artifactId>
  <description>Watermarks: strategies, partitions, idleness, late events and snapshots.</description>

  <properties>
    <module.name>dev.tidemark.core</module.name>
    <without.api>false</without.api>
  </properties>
</project>
