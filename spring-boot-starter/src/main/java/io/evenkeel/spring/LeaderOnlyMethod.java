package io.evenkeel.spring;

import io.evenkeel.Firing;
import io.evenkeel.Leadership;
import io.evenkeel.Schedule;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;
import org.springframework.scheduling.annotation.Schedules;
import org.springframework.scheduling.config.CronTask;
import org.springframework.scheduling.config.FixedDelayTask;
import org.springframework.scheduling.config.FixedRateTask;
import org.springframework.scheduling.config.ScheduledTask;
import org.springframework.scheduling.config.Task;
import org.springframework.scheduling.support.DefaultScheduledTaskObservationConvention;
import org.springframework.scheduling.support.ScheduledTaskObservationContext;
import org.springframework.scheduling.support.SimpleTriggerContext;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringValueResolver;

/** One annotated method of one bean: its job, when it fires, and the call. */
final class LeaderOnlyMethod {
    private static final Map<Class<?>, Function<Firing, Object>> ARGUMENTS = Map.of(
            Firing.class, firing -> firing, Leadership.class, Firing::leadership, Instant.class, Firing::scheduledAt);

    private final Object bean;
    private final Method method;
    private final Method invocable;
    private final StringValueResolver placeholders;
    private final ObservationRegistry observations;

    /** @param bean as other beans get it, so that a call goes through its proxies */
    LeaderOnlyMethod(Object bean, Method method, StringValueResolver placeholders, ObservationRegistry observations) {
        this.bean = bean;
        this.method = method;
        this.placeholders = placeholders;
        this.observations = observations;
        check();
        try {
            this.invocable = AopUtils.selectInvocableMethod(method, bean.getClass());
        } catch (IllegalStateException e) {
            throw refusal(method, "cannot be called through its bean's proxy. " + e.getMessage());
        }
        ReflectionUtils.makeAccessible(invocable);
    }

    static @Nullable LeaderOnly annotationOf(Method method) {
        return AnnotatedElementUtils.findMergedAnnotation(method, LeaderOnly.class);
    }

    static SetupException refusal(Method method, String why) {
        return new SetupException("The @LeaderOnly method " + nameOf(method) + " " + why);
    }

    String job() {
        String name = Objects.requireNonNull(annotationOf(method)).value();
        String job = Objects.requireNonNullElse(placeholders.resolveStringValue(name), name);
        if (job.equals(JobsLifecycle.DEFAULT)) {
            throw refusal(
                    method,
                    "would run nowhere while a member that lacks it leads the job 'default'. Give it another name.");
        }
        return job;
    }

    /** One for each {@code @Scheduled} that is not switched off. An initial delay counts from that time. */
    List<Schedule> schedules(Instant started) {
        try {
            return annotations().stream()
                    .flatMap(scheduled -> new Parser().parse(scheduled))
                    .map(task -> scheduleOf(task, started))
                    .toList();
        } catch (SetupException e) {
            throw e;
        } catch (IllegalStateException | IllegalArgumentException e) {
            throw refusal(method, "has a bad schedule. " + e.getMessage());
        }
    }

    private Schedule scheduleOf(Task task, Instant started) {
        if (task instanceof CronTask cron) {
            Trigger trigger = cron.getTrigger();
            return Schedule.at(
                    after -> Optional.ofNullable(trigger.nextExecution(new SimpleTriggerContext(after, after, after))),
                    this::run);
        }
        if (task instanceof FixedRateTask rate) {
            return Schedule.fixedRate(
                    started.plus(rate.getInitialDelayDuration()), rate.getIntervalDuration(), this::run);
        }
        if (task instanceof FixedDelayTask delay) {
            return Schedule.fixedDelay(
                    started.plus(delay.getInitialDelayDuration()), delay.getIntervalDuration(), this::run);
        }
        throw refusal(
                method,
                "has only an initialDelay, and instances start at different times, so there is no one time to run it."
                        + " Give it a cron, fixedRate or fixedDelay.");
    }

    private void check() {
        if (annotations().isEmpty()) {
            throw refusal(method, "has no @Scheduled, and other calls are not guarded. Add @Scheduled.");
        }
        if (isAsynchronous()) {
            throw refusal(
                    method,
                    "would return before its work is done, which could then go on beside the next leader's."
                            + " Make it block, with no @Async, future, publisher or suspend.");
        }
        if (!ARGUMENTS.keySet().containsAll(Arrays.asList(method.getParameterTypes()))) {
            throw refusal(method, "can take only a Leadership, an Instant and a Firing.");
        }
        if (annotations().stream().anyMatch(scheduled -> !scheduled.scheduler().isEmpty())) {
            throw refusal(method, "names a scheduler, but runs on a thread of its job's own. Remove that attribute.");
        }
        if (AopUtils.isCglibProxy(bean) && Modifier.isFinal(method.getModifiers())) {
            throw refusal(method, "is final, so it would run on its bean's proxy, whose fields are empty.");
        }
    }

    private boolean isAsynchronous() {
        Class<?> result = method.getReturnType();
        return AnnotatedElementUtils.hasAnnotation(method, Async.class)
                || AnnotatedElementUtils.hasAnnotation(AopUtils.getTargetClass(bean), Async.class)
                || KotlinDetector.isSuspendingFunction(method)
                || Stream.of(Future.class, CompletionStage.class, Flow.Publisher.class)
                        .anyMatch(type -> type.isAssignableFrom(result))
                || ReactiveAdapterRegistry.getSharedInstance().getAdapter(result) != null;
    }

    private Set<Scheduled> annotations() {
        return AnnotatedElementUtils.getMergedRepeatableAnnotations(method, Scheduled.class, Schedules.class);
    }

    /** Under the observation that Spring gives every scheduled run, for its timer and trace. */
    private void run(Firing firing) throws Exception {
        ScheduledTaskObservationContext context = new ScheduledTaskObservationContext(bean, method);
        Object[] arguments = Arrays.stream(method.getParameterTypes())
                .map(type -> Objects.requireNonNull(ARGUMENTS.get(type)).apply(firing))
                .toArray();
        Observation.CheckedRunnable<Exception> call = () -> {
            try {
                invocable.invoke(bean, arguments);
                context.setComplete(true);
            } catch (InvocationTargetException e) {
                ReflectionUtils.rethrowException(e.getTargetException());
            }
        };
        Observation.createNotStarted(null, new DefaultScheduledTaskObservationConvention(), () -> context, observations)
                .observeChecked(call);
    }

    private static String nameOf(Method method) {
        return method.getDeclaringClass().getName() + "." + method.getName();
    }

    /** Has Spring read the annotation, with every form that it allows. With no scheduler, it runs nothing. */
    private final class Parser extends ScheduledAnnotationBeanPostProcessor {
        Stream<Task> parse(Scheduled scheduled) {
            setEmbeddedValueResolver(placeholders);
            processScheduled(scheduled, method, bean);
            return getScheduledTasks().stream().map(ScheduledTask::getTask);
        }

        @Override
        protected Runnable createRunnable(Object target, Method annotated, @Nullable String qualifier) {
            return () -> {};
        }
    }
}
