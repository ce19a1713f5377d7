import com.google.gson.GsonBuilder;
import io.evenkeel.SettingInfo;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Writes the file from which an IDE completes the properties. The build runs it, so that it follows the settings. */
class PropertyMetadata {
    record Property(String name, String type, String description, String defaultValue) {}

    public static void main(String[] arguments) throws IOException {
        List<Property> properties = new ArrayList<>();
        properties.add(new Property(
                "evenkeel.enabled",
                Boolean.class.getName(),
                "Whether to start a node. Without one, no @LeaderOnly method runs on this instance.",
                "true"));
        properties.add(new Property(
                "evenkeel.standalone",
                Boolean.class.getName(),
                "Leads every job alone, with no ports and no cluster. For a laptop or a test.",
                "false"));
        for (SettingInfo setting : SettingInfo.all()) {
            boolean isMap = setting.key().endsWith(".") || setting.key().equals("members");
            properties.add(new Property(
                    "evenkeel." + setting.key().replaceAll("\\.$", ""),
                    isMap
                            ? "java.util.Map<java.lang.String,java.lang.String>"
                            : setting.type().getName(),
                    (setting.help() + " Takes " + setting.range() + ".").replace("`", ""),
                    setting.defaultValue().orElse(null)));
        }
        String json = new GsonBuilder()
                .setPrettyPrinting()
                .disableHtmlEscaping()
                .create()
                .toJson(Map.of("properties", properties));
        Files.writeString(Path.of(arguments[0]), json);
    }
}
