package io.evenkeel.examples.spring;

import io.evenkeel.Evenkeel;
import io.evenkeel.examples.scheduler.JobStore;
import io.evenkeel.examples.scheduler.Scheduler;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/** Every property under {@code evenkeel.} is a setting of the node, such as {@code --evenkeel.id=n1}. */
@SpringBootApplication(proxyBeanMethods = false)
public class SchedulerApplication {
    public static void main(String[] args) {
        SpringApplication.run(SchedulerApplication.class, args);
    }

    @Bean
    @DependsOnDatabaseInitialization
    JobStore jobStore(DataSource database) {
        return new JobStore(database);
    }

    @Bean // Spring closes the node, which hands over, before it closes the database that the node depends on.
    Evenkeel evenkeel(Environment environment, JobStore store) {
        Evenkeel.Builder builder = Evenkeel.builder().whileLeader(new Scheduler(store, job -> "ran " + job.name()));
        Binder.get(environment)
                .bind("evenkeel", Bindable.mapOf(String.class, String.class))
                .orElse(Map.of())
                .forEach(builder::set);
        return builder.start();
    }

    @Bean // A follower is healthy too. A node is down when it is cut off from its cluster.
    HealthIndicator leadershipHealthIndicator(Evenkeel node) {
        return () -> {
            Health.Builder health = Health.up();
            health.withDetail("leading", node.leadership().isPresent());
            node.leader().ifPresent(leader -> health.withDetail("leader", leader.id()));
            node.problem().ifPresent(problem -> health.down().withDetail("problem", problem));
            return health.build();
        };
    }
}
