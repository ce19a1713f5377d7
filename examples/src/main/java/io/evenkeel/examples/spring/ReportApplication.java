package io.evenkeel.examples.spring;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Try it with {@code --evenkeel.standalone=true}. In a cluster, give every instance one {@code spring.datasource.url}. */
@SpringBootApplication(proxyBeanMethods = false)
public class ReportApplication {
    public static void main(String[] args) {
        SpringApplication.run(ReportApplication.class, args);
    }
}
