package probe;

import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** The same as {@link GrpcProbe}, from inside a Spring Boot jar, whose libraries are jars within the jar. */
@SpringBootApplication
public class BootProbe implements CommandLineRunner {
    public static void main(String[] arguments) {
        SpringApplication.run(BootProbe.class, arguments).close();
    }

    @Override
    public void run(String... arguments) throws Exception {
        GrpcProbe.main(arguments);
    }
}
