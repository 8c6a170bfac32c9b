<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <componentDescriptors>
    <componentDescriptor>../cli/src/dist/contents.xml</componentDescriptor>
  </componentDescriptors>
  <fileSets>
    <fileSet>
      <directory>${project.build.directory}</directory>
      <outputDirectory>flink</outputDirectory>
      <includes>
        <include>tidemark-flink-job.jar</include>
        <include>lib/*.jar</include>
      </includes>
    </fileSet>
  </fileSets>
</assembly>
