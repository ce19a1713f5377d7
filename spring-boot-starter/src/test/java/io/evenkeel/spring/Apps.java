package io.evenkeel.spring;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.List;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts Boot applications, which find the starter as a user's would. */
final class Apps {
    static final String STANDALONE = "evenkeel.standalone=true";

    @EnableAutoConfiguration
    static class Root {}

    private Apps() {}

    static ConfigurableApplicationContext start(List<Class<?>> beans, String... properties) {
        return new SpringApplicationBuilder(Root.class)
                .sources(beans.toArray(Class<?>[]::new))
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .run(Stream.of(properties).map(property -> "--" + property).toArray(String[]::new));
    }

    static ConditionFactory await() {
        return Awaitility.await().atMost(60, SECONDS);
    }
}
