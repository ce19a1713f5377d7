package io.evenkeel.spring;

import java.lang.reflect.Method;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.type.MethodMetadata;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.ScheduledAnnotationBeanPostProcessor;
import org.springframework.scheduling.annotation.SchedulingConfiguration;

/** Spring's own scheduling, for all but the {@link LeaderOnly} methods. */
final class OrdinaryScheduling extends ScheduledAnnotationBeanPostProcessor {
    @Override
    protected void processScheduled(Scheduled scheduled, Method method, Object bean) {
        if (LeaderOnlyMethod.annotationOf(method) == null) {
            super.processScheduled(scheduled, method, bean);
        }
    }

    /** Puts it in place of the processor that {@code @EnableScheduling} declares, if that is there. */
    static final class Installer implements BeanDefinitionRegistryPostProcessor {
        @Override
        public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
            for (String name : registry.getBeanDefinitionNames()) {
                if (isSpringsOwn(registry.getBeanDefinition(name))) {
                    RootBeanDefinition replacement = new RootBeanDefinition(OrdinaryScheduling.class);
                    replacement.setRole(BeanDefinition.ROLE_INFRASTRUCTURE);
                    registry.removeBeanDefinition(name);
                    registry.registerBeanDefinition(name, replacement);
                }
            }
        }

        /** Not by its name, which differs between Spring 6 and 7. */
        private static boolean isSpringsOwn(BeanDefinition definition) {
            MethodMetadata maker =
                    definition instanceof AnnotatedBeanDefinition bean ? bean.getFactoryMethodMetadata() : null;
            return maker != null
                    && maker.getDeclaringClassName().equals(SchedulingConfiguration.class.getName())
                    && maker.getReturnTypeName().equals(ScheduledAnnotationBeanPostProcessor.class.getName());
        }
    }
}
