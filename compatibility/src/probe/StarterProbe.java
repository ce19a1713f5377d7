package probe;

import io.evenkeel.Leadership;
import io.evenkeel.spring.LeaderOnly;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

/** The starter in the barest Boot application, which has neither Actuator nor Micrometer. */
@SpringBootApplication
@EnableScheduling
public class StarterProbe {
    private static final CompletableFuture<Long> TOKEN = new CompletableFuture<>();

    public static void main(String[] arguments) throws Exception {
        try (ConfigurableApplicationContext application =
                SpringApplication.run(StarterProbe.class, "--evenkeel.standalone=true")) {
            System.out.println("ran with token " + TOKEN.get(60, TimeUnit.SECONDS));
        }
    }

    @Scheduled(cron = "* * * * * *")
    @LeaderOnly("probe")
    void run(Leadership leadership) {
        TOKEN.complete(leadership.token());
    }
}
