package io.evenkeel.state;

import io.evenkeel.proto.internal.SettingsState;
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
final class AgreedSettings {
    /** A declaration as this release reads it; one from a newer release may name settings that it does not know. */
    private record Declaration(Settings settings, SortedMap<String, String> values, String problem) {
        static Declaration of(Map<String, String> given) {
            try {
                Settings settings = checked(PolicySettings.defaults(), given);
                return new Declaration(settings, settings.effective(), "");
            } catch (SettingException e) {
                return new Declaration(PolicySettings.defaults(), new TreeMap<>(), String.valueOf(e.getMessage()));
            }
        }
    }

    private final Map<String, Declaration> declarations = new TreeMap<>();
    /** Worked out when first asked for, since every cycle's status shows them and they seldom change. */
    private final Map<String, SortedMap<String, String>> disagreements = new TreeMap<>();

    private Settings adopted;
    private Settings inForce;
    private SortedMap<String, String> values;
    private SortedMap<String, String> behindVerdicts;
    private SortedMap<String, String> adoptedValues;

    AgreedSettings(SettingsState saved, Collection<Member> members) {
        adopted = checked(PolicySettings.defaults(), saved.getAdoptedMap());
        adoptedValues = adopted.effective();
        inForce = checked(PolicySettings.defaults(), saved.getInForceMap());
        values = inForce.effective();
        behindVerdicts = PolicySettings.behindVerdicts(inForce);
        members.forEach(this::note);
    }

    Settings inForce() {
        return inForce;
    }

    SortedMap<String, String> values() {
        return values;
    }

    SortedMap<String, String> behindVerdicts() {
        return behindVerdicts;
    }

    void change(Map<String, String> changes) throws Refusal {
        if (changes.size() > PolicySettings.ALL.size()) {
            throw Refusal.invalid("there are only " + PolicySettings.ALL.size() + " replicated settings");
        }
        try {
            enforce(checked(inForce, changes));
        } catch (SettingException e) {
            throw Refusal.invalid(String.valueOf(e.getMessage()));
        }
    }

    void note(Member member) {
        member.declared().ifPresent(profile -> declarations.put(member.id(), Declaration.of(profile.getSettingsMap())));
        disagreements.remove(member.id());
    }

    void forget(String id) {
        declarations.remove(id);
        disagreements.remove(id);
    }

    /** Adopts a new declaration if a majority of so many members make it, and says whether it did. */
    boolean adoptMajority(int members) {
        List<SortedMap<String, String>> votes =
                declarations.values().stream().map(Declaration::values).toList();
        Optional<Declaration> winner = declarations.values().stream()
                .filter(declared ->
                        declared.problem().isEmpty() && !declared.values().equals(adoptedValues))
                .filter(declared -> 2 * Collections.frequency(votes, declared.values()) > members)
                .findFirst();
        winner.ifPresent(declared -> {
            adopted = declared.settings();
            adoptedValues = declared.values();
            enforce(adopted);
        });
        return winner.isPresent();
    }

    /** Where a member asks for another value than is in force, by naming it or by leaving out what the rest name. */
    SortedMap<String, String> disagreements(String id) {
        return disagreements.computeIfAbsent(id, this::findDisagreements);
    }

    private SortedMap<String, String> findDisagreements(String id) {
        SortedMap<String, String> asked = new TreeMap<>();
        Declaration declared = declarations.get(id);
        if (declared != null) {
            declared.values().forEach((key, value) -> {
                if (!value.equals(values.get(key))
                        && (declared.settings().given().containsKey(key) || !value.equals(adoptedValues.get(key)))) {
                    asked.put(key, value);
                }
            });
        }
        return asked;
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>(PolicySettings.warnings(inForce));
        declarations.forEach((id, declared) -> {
            if (!declared.problem().isEmpty()) {
                warnings.add(Limits.clip("The settings that " + id + " declares are ignored: " + declared.problem()));
            }
        });
        return warnings;
    }

    SettingsState save() {
        return SettingsState.newBuilder()
                .putAllInForce(inForce.given())
                .putAllAdopted(adopted.given())
                .build();
    }

    private void enforce(Settings settings) {
        inForce = settings;
        disagreements.clear();
        values = settings.effective();
        behindVerdicts = PolicySettings.behindVerdicts(settings);
    }

    private static Settings checked(Settings base, Map<String, String> changes) {
        Settings changed = base.with(changes);
        PolicySettings.check(changed);
        return changed;
    }
}
