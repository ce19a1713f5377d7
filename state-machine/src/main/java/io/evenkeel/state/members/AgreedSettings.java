package io.evenkeel.state.members;

import io.evenkeel.proto.internal.Profile;
import io.evenkeel.proto.internal.SettingsState;
import io.evenkeel.state.log.Limits;
import io.evenkeel.state.log.Refusal;
import io.evenkeel.state.policy.PolicySettings;
import io.evenkeel.state.settings.SettingException;
import io.evenkeel.state.settings.Settings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** The settings in force: the last declaration that a majority made, and an operator's changes since. */
public final class AgreedSettings {
    /** A declaration as the cluster version reads it, and so alike on every release. */
    private record Declaration(Settings settings, SortedMap<String, String> values, String problem) {
        static Declaration of(Profile profile, Settings defaults) {
            try {
                Settings settings = checked(defaults, profile.getSettingsMap());
                return new Declaration(settings, settings.effective(), "");
            } catch (SettingException e) {
                String problem = profile.getNewestVersion() > defaults.version()
                        ? "they need a newer cluster version than " + defaults.version() + " (" + e.getMessage() + ")"
                        : String.valueOf(e.getMessage());
                return new Declaration(defaults, new TreeMap<>(), problem);
            }
        }
    }

    private final Map<String, Declaration> declarations = new TreeMap<>();
    /** Worked out when first asked for, since every cycle's status shows them and they seldom change. */
    private final Map<String, SortedMap<String, String>> disagreements = new TreeMap<>();

    private Settings defaults;
    private Settings adopted;
    private Settings inForce;
    private SortedMap<String, String> behindVerdicts;

    public AgreedSettings(SettingsState saved, Collection<Member> members, int version) {
        defaults = PolicySettings.defaults().under(version);
        adopted = checked(defaults, saved.getAdoptedMap());
        inForce = checked(defaults, saved.getInForceMap());
        behindVerdicts = PolicySettings.behindVerdicts(inForce);
        members.forEach(this::note);
    }

    /** Keeps the values that were given, and takes that version's defaults for the rest. */
    public void readUnder(int version, Collection<Member> members) {
        Settings nextDefaults = PolicySettings.defaults().under(version);
        Settings nextAdopted = checked(nextDefaults, adopted.given());
        enforce(checked(nextDefaults, inForce.given()));
        defaults = nextDefaults;
        adopted = nextAdopted;
        members.forEach(this::note);
    }

    public Settings inForce() {
        return inForce;
    }

    public SortedMap<String, String> behindVerdicts() {
        return behindVerdicts;
    }

    public void change(Map<String, String> changes) throws Refusal {
        if (changes.size() > defaults.declared().size()) {
            throw Refusal.invalid("there are only " + defaults.declared().size() + " replicated settings");
        }
        try {
            enforce(checked(inForce, changes));
        } catch (SettingException e) {
            throw Refusal.invalid(String.valueOf(e.getMessage()));
        }
    }

    public void note(Member member) {
        member.declared().ifPresent(profile -> declarations.put(member.id(), Declaration.of(profile, defaults)));
        disagreements.remove(member.id());
    }

    public void forget(String id) {
        declarations.remove(id);
        disagreements.remove(id);
    }

    /** Adopts a new declaration if a majority of so many members make it, and says whether it did. */
    public boolean adoptMajority(int members) {
        List<SortedMap<String, String>> votes =
                declarations.values().stream().map(Declaration::values).toList();
        Optional<Declaration> winner = declarations.values().stream()
                .filter(declared ->
                        declared.problem().isEmpty() && !declared.values().equals(adopted.effective()))
                .filter(declared -> 2 * Collections.frequency(votes, declared.values()) > members)
                .findFirst();
        winner.ifPresent(declared -> {
            adopted = declared.settings();
            enforce(adopted);
        });
        return winner.isPresent();
    }

    /** Where a member asks for another value than is in force, by naming it or by leaving out what the rest name. */
    public SortedMap<String, String> disagreements(String id) {
        return disagreements.computeIfAbsent(id, this::findDisagreements);
    }

    private SortedMap<String, String> findDisagreements(String id) {
        SortedMap<String, String> asked = new TreeMap<>();
        Declaration declared = declarations.get(id);
        if (declared != null) {
            declared.values().forEach((key, value) -> {
                if (!value.equals(inForce.effective().get(key))
                        && (declared.settings().given().containsKey(key)
                                || !value.equals(adopted.effective().get(key)))) {
                    asked.put(key, value);
                }
            });
        }
        return asked;
    }

    public List<String> warnings() {
        List<String> warnings = new ArrayList<>(PolicySettings.warnings(inForce));
        declarations.forEach((id, declared) -> {
            if (!declared.problem().isEmpty()) {
                warnings.add(Limits.clip("The settings that " + id + " declares are ignored: " + declared.problem()));
            }
        });
        return warnings;
    }

    public SettingsState save() {
        return SettingsState.newBuilder()
                .putAllInForce(inForce.given())
                .putAllAdopted(adopted.given())
                .build();
    }

    private void enforce(Settings settings) {
        inForce = settings;
        disagreements.clear();
        behindVerdicts = PolicySettings.behindVerdicts(settings);
    }

    private static Settings checked(Settings base, Map<String, String> changes) {
        Settings changed = base.with(changes);
        PolicySettings.check(changed);
        return changed;
    }
}
