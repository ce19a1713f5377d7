package io.evenkeel.spring;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.THROWABLE;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Scope;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;

/** What cannot be made right stops the start, and says why. */
class RefusalTest {
    static class Unscheduled {
        @LeaderOnly
        void run() {}
    }

    static class Once {
        @LeaderOnly
        @Scheduled(initialDelay = 1)
        void run() {}
    }

    static class InBackground {
        @LeaderOnly
        @Scheduled(fixedRate = 1)
        @Async
        void run() {}
    }

    static class Promising {
        @LeaderOnly
        @Scheduled(fixedRate = 1)
        CompletableFuture<String> run() {
            return new CompletableFuture<>();
        }
    }

    static class OtherParameter {
        @LeaderOnly
        @Scheduled(fixedRate = 1)
        void run(long token) {}
    }

    static class OwnScheduler {
        @LeaderOnly
        @Scheduled(fixedRate = 1, scheduler = "pool")
        void run() {}
    }

    static class BadCron {
        @LeaderOnly
        @Scheduled(cron = "0 2 * * *")
        void run() {}
    }

    @Scope("prototype")
    static class Prototype {
        @LeaderOnly
        @Scheduled(fixedRate = 1)
        void run() {}
    }

    static class OtherProcessor {
        @LeaderOnly
        @Scheduled(cron = "-")
        void run() {}

        @Bean
        static ScheduledAnnotationBeanPostProcessor ownProcessor() {
            return new ScheduledAnnotationBeanPostProcessor();
        }
    }

    static class BadName {
        @LeaderOnly("nightly report")
        @Scheduled(fixedRate = 1)
        void run() {}
    }

    static class DefaultJob {
        @LeaderOnly("default")
        @Scheduled(fixedRate = 1)
        void run() {}
    }

    static List<Arguments> beans() {
        return List.of(
                arguments(Unscheduled.class, "RefusalTest$Unscheduled.run has no @Scheduled"),
                arguments(Once.class, "has only an initialDelay"),
                arguments(InBackground.class, "would return before its work is done"),
                arguments(Promising.class, "would return before its work is done"),
                arguments(OtherParameter.class, "can take only a Leadership"),
                arguments(OwnScheduler.class, "names a scheduler"),
                arguments(BadCron.class, "must consist of 6 fields"),
                arguments(DefaultJob.class, "would run nowhere"),
                arguments(Prototype.class, "is not a singleton"),
                arguments(OtherProcessor.class, "'ownProcessor' would run the @LeaderOnly methods on every instance"));
    }

    @ParameterizedTest
    @MethodSource("beans")
    void methodIsRefused(Class<?> bean, String cause) {
        try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
            LeaderOnlyBeans beans = new LeaderOnlyBeans(context.getBeanFactory());
            context.getBeanFactory().addBeanPostProcessor(beans);
            context.register(bean);
            context.refresh();

            assertThatThrownBy(beans::schedules)
                    .extracting(NestedExceptionUtils::getMostSpecificCause, THROWABLE)
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining(cause);
        }
    }

    @Test
    void nameThatCannotBeAJobsIsRefused() {
        assertThatThrownBy(() -> Apps.start(List.of(BadName.class), Apps.STANDALONE))
                .rootCause()
                .hasMessageContaining("'nightly report' cannot name a job");
    }

    @Test
    void missingConfigurationDoesNotLeadAlone() {
        assertThatThrownBy(() -> Apps.start(List.of()))
                .hasMessageContaining("A cluster needs evenkeel.members")
                .hasMessageContaining("evenkeel.standalone=true");
    }

    @Test
    void misspeltPropertyIsRefusedWithASuggestion() {
        assertThatThrownBy(() -> Apps.start(List.of(), Apps.STANDALONE, "evenkeel.drain-timout=1s"))
                .hasMessageContaining("evenkeel.drain-timout: unknown setting; did you mean drain-timeout?");
    }
}
