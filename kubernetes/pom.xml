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
  <artifactId>berth-kubernetes</artifactId>
  <description>Hosts and jobs on a Kubernetes cluster.</description>

  <properties>
    <fabric8.version>8.0.0</fabric8.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.berth</groupId>
      <artifactId>berth-controller</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-client</artifactId>
      <version>${fabric8.version}</version>
      <exclusions>
        <!-- The JDK's client does the same without Vert.x and a second Netty. -->
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-httpclient-vertx-5</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-httpclient-jdk</artifactId>
      <version>${fabric8.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.cel</groupId>
      <artifactId>cel</artifactId>
      <version>0.15.0</version>
    </dependency>
  </dependencies>
</project>
