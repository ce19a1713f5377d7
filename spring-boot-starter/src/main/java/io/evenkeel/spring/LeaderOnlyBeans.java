package io.evenkeel.spring;

import io.evenkeel.Schedule;
import io.micrometer.observation.ObservationRegistry;
import java.lang.reflect.Method;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.springframework.aop.framework.AopInfrastructureBean;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.EmbeddedValueResolver;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils.MethodFilter;

/** Finds the {@link LeaderOnly} methods as their beans are made, and puts each job's into one schedule. */
final class LeaderOnlyBeans implements BeanPostProcessor {
    private final ConfigurableListableBeanFactory factory;
    private final Map<Class<?>, List<Method>> byClass = new ConcurrentHashMap<>();
    private final Map<String, List<Method>> byBean = new ConcurrentSkipListMap<>();
    private volatile boolean gathered;

    LeaderOnlyBeans(ConfigurableListableBeanFactory factory) {
        this.factory = factory;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        List<Method> methods =
                bean instanceof AopInfrastructureBean ? List.of() : methodsOf(AopProxyUtils.ultimateTargetClass(bean));
        if (methods.isEmpty()) {
            return bean;
        }
        if (!factory.containsBean(name) || !factory.isSingleton(name)) {
            throw LeaderOnlyMethod.refusal(methods.get(0), "is in the bean '" + name + "', which is not a singleton.");
        }
        if (gathered && !byBean.containsKey(name)) {
            throw LeaderOnlyMethod.refusal(
                    methods.get(0),
                    "is in the bean '" + name + "', which was made after the jobs had started. Make it not lazy.");
        }
        byBean.put(name, methods);
        return bean;
    }

    /** By the job's name. Lazy beans are made now, since a schedule that waits to be asked for would never run. */
    Map<String, Schedule> schedules() {
        for (String name : factory.getBeanDefinitionNames()) {
            Class<?> type = factory.getBeanDefinition(name).isAbstract() ? null : factory.getType(name, false);
            if (type != null && !methodsOf(ClassUtils.getUserClass(type)).isEmpty()) {
                factory.getBean(name);
            }
        }
        gathered = true;

        Instant started = Instant.now();
        EmbeddedValueResolver placeholders = new EmbeddedValueResolver(factory);
        ObservationRegistry observations =
                factory.getBeanProvider(ObservationRegistry.class).getIfUnique(() -> ObservationRegistry.NOOP);
        Map<String, Schedule> schedules = new TreeMap<>();
        byBean.forEach((name, methods) -> {
            for (Method method : methods) {
                LeaderOnlyMethod guarded =
                        new LeaderOnlyMethod(factory.getBean(name), method, placeholders, observations);
                guarded.schedules(started).forEach(part -> schedules.merge(guarded.job(), part, Schedule::and));
            }
        });
        if (!byBean.isEmpty()) {
            refuseOtherSchedulers();
        }
        return schedules;
    }

    private void refuseOtherSchedulers() {
        factory.getBeansOfType(ScheduledAnnotationBeanPostProcessor.class, false, false)
                .forEach((name, processor) -> {
                    if (!(processor instanceof OrdinaryScheduling)) {
                        throw new SetupException("The bean '" + name + "' would run the @LeaderOnly methods on every"
                                + " instance. Use @EnableScheduling in its place.");
                    }
                });
    }

    /** By name, so that methods which fire together run in the same order on every instance. */
    private List<Method> methodsOf(Class<?> beanClass) {
        return byClass.computeIfAbsent(beanClass, type -> {
            if (!AnnotationUtils.isCandidateClass(type, LeaderOnly.class)) {
                return List.of();
            }
            MethodFilter annotated = method -> LeaderOnlyMethod.annotationOf(method) != null;
            return MethodIntrospector.selectMethods(type, annotated).stream()
                    .sorted(Comparator.comparing(Method::getName))
                    .toList();
        });
    }
}
