<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.berth</groupId>
    <artifactId>berth</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>berth-agent</artifactId>
  <description>What runs on each host: discovery of its hardware, and the launching of jobs.</description>

  <dependencies>
    <dependency>
      <groupId>dev.berth</groupId>
      <artifactId>berth-formats</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.berth</groupId>
      <artifactId>berth-protocol</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
  </dependencies>
</project>
