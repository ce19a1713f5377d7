package io.evenkeel.spring;

import io.evenkeel.Evenkeel;
import io.evenkeel.EvenkeelException;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Map;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.availability.ApplicationAvailabilityAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.availability.ApplicationAvailability;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Starts a node from the properties under {@code evenkeel.}, and gives it the {@link LeaderOnly} methods. */
@AutoConfiguration(before = ApplicationAvailabilityAutoConfiguration.class)
public class EvenkeelAutoConfiguration {
    /** Also with no node, or the methods would run on every such instance. */
    @Bean
    static OrdinaryScheduling.Installer evenkeelSchedulingInstaller() {
        return new OrdinaryScheduling.Installer();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnBooleanProperty(name = NodeProperties.ENABLED, matchIfMissing = true)
    static class Enabled {
        @Bean
        static LeaderOnlyBeans leaderOnlyBeans(ConfigurableListableBeanFactory factory) {
            return new LeaderOnlyBeans(factory);
        }

        @Bean
        JobsLifecycle evenkeelJobs(ApplicationContext context, LeaderOnlyBeans beans) {
            return new JobsLifecycle(context, beans);
        }

        /** It joins while the rest starts, but leads nothing until then. */
        @Bean
        @ConditionalOnMissingBean
        Evenkeel evenkeel(Environment environment, JobsLifecycle jobs, ObjectProvider<EvenkeelCustomizer> customizers) {
            NodeProperties properties = new NodeProperties(environment);
            Map<String, String> settings = properties.settings();
            Evenkeel.Builder builder = Evenkeel.builder().withoutDefaultJob().eligibleWhen(jobs::isRunning);
            settings.forEach(builder::set);
            if (properties.isStandalone()) {
                builder.standalone();
            }
            customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
            try {
                return builder.start();
            } catch (IllegalArgumentException e) {
                boolean hasCluster = settings.containsKey("members") || settings.containsKey("discovery.dns");
                String advice = hasCluster || properties.isStandalone()
                        ? ""
                        : ". A cluster needs evenkeel.members or evenkeel.discovery.dns. To lead alone, on a laptop or"
                                + " in a test, set " + NodeProperties.STANDALONE + "=true.";
                throw new SetupException("evenkeel." + e.getMessage() + advice, e);
            } catch (EvenkeelException e) {
                throw new SetupException("Evenkeel cannot start: " + e.getMessage(), e);
            }
        }

        @Bean
        Poller evenkeelPoller() {
            return new Poller();
        }

        @Bean
        @ConditionalOnMissingBean(ApplicationAvailability.class)
        ReadyOnceJoined applicationAvailability() {
            return new ReadyOnceJoined();
        }

        /** Apart from that bean, so that an {@code eligibleWhen} may depend on it. */
        @Bean
        SmartInitializingSingleton evenkeelReadiness(
                Evenkeel node, ObjectProvider<ReadyOnceJoined> availability, Poller poller) {
            return () -> availability.ifAvailable(readiness -> {
                readiness.watch(node);
                poller.add(readiness::hasJoined);
            });
        }

        @Configuration(proxyBeanMethods = false)
        @ConditionalOnClass(MeterRegistry.class)
        static class Metrics {
            @Bean
            SmartInitializingSingleton evenkeelMeters(
                    Evenkeel node, ObjectProvider<MeterRegistry> registries, Poller poller) {
                return () -> registries.ifUnique(registry -> poller.add(new NodeMeters(node, registry)::follow));
            }
        }

        @Configuration(proxyBeanMethods = false)
        @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
        static class Actuator {
            @Bean
            @ConditionalOnAvailableEndpoint
            EvenkeelEndpoint evenkeelEndpoint(Evenkeel node, JobsLifecycle jobs) {
                return new EvenkeelEndpoint(node, jobs::names);
            }
        }
    }
}
