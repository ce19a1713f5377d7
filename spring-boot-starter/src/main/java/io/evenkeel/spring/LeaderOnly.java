package io.evenkeel.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a {@code @Scheduled} method only on the instance that leads its job, by the rules of
 * {@link io.evenkeel.Schedule}. A call from your own code is not guarded.
 *
 * <p>The method may take a {@link io.evenkeel.Leadership}, for the token; the {@link java.time.Instant} for which it
 * was scheduled; or a {@link io.evenkeel.Firing}, which has both.
 */
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Documented
public @interface LeaderOnly {
    /** The job's name, or a placeholder for it. Methods of one name run on one instance, one at a time. */
    String value() default "scheduled";
}
