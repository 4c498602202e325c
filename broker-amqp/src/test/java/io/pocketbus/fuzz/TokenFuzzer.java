package io.pocketbus.fuzz;

import static io.pocketbus.fuzz.Choices.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.ServiceBusAuthenticationException;
import io.pocketbus.admin.AuthorizationRule;
import io.pocketbus.admin.AuthorizationRule.Right;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.amqp.auth.AccessPolicy;
import io.pocketbus.amqp.auth.Grant;
import io.pocketbus.amqp.auth.Tokens;
import io.pocketbus.core.Pocketbus;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A token that was signed and then edited is refused without showing a key, or allows no more than it did before the
 * edit. One that was signed with an unknown key, or has expired, allows nothing.
 */
public final class TokenFuzzer {
    private static final String UNKNOWN_KEY = "unknown";
    private static final AccessPolicy POLICY = policy();
    private static final String RESOURCES = "sb://h/q|sb://h/|https://h:1/Q/?api-version=1|h/q/$management|sb://h/q2"
            + "|sb://h/q/../q2|sb://h/%71|sb://h/%|q|://|";
    private static final List<Instant> EXPIRIES =
            List.of(Instant.parse("2999-01-01T00:00:00Z"), Instant.MAX, Instant.EPOCH, Instant.MIN);

    private TokenFuzzer() {}

    public static void fuzzerTestOneInput(byte[] data) {
        Choices choices = new Choices(data);
        String key = choices.oneOf(List.of(Tokens.KEY, Tokens.OTHER_KEY, UNKNOWN_KEY));
        Instant expiry = choices.oneOf(EXPIRIES);
        String name = key.equals(Tokens.OTHER_KEY) ? "queue" : "root";
        String signed = Tokens.sign(choices.word(RESOURCES), name, key, expiry);
        String token =
                new String(choices.oneIn(2) ? choices.edited(signed.getBytes(UTF_8)) : signed.getBytes(UTF_8), UTF_8)
                        + choices.several(2, "", () -> choices.word("&sr=sb://h/|&se=99999999999|&skn=root|&sig=|&|%"));
        Grant grant;
        try {
            grant = POLICY.verify(token);
        } catch (ServiceBusAuthenticationException refusal) {
            check(!refusal.getMessage().contains(key), "the key shows in " + refusal);
            Outcomes.note(refusal.getMessage().substring(0, refusal.getMessage().indexOf(':')));
            return;
        }
        check(!key.equals(UNKNOWN_KEY) && expiry.isAfter(Instant.EPOCH), token + " is admitted");
        check(grant.equals(POLICY.verify(signed)), token + " allows something else than " + signed);
        check(
                key.equals(Tokens.KEY) || !(grant.covers("q2") || grant.allows(Right.LISTEN)),
                token + " exceeds its key");
        Outcomes.note("admitted");
    }

    private static AccessPolicy policy() {
        Pocketbus bus = Pocketbus.create();
        AuthorizationRule ofQueue = new AuthorizationRule("queue", Tokens.OTHER_KEY, null, Set.of(Right.SEND));
        bus.admin()
                .createQueue(
                        "q",
                        QueueOptions.builder()
                                .authorizationRules(List.of(ofQueue))
                                .build());
        return new AccessPolicy(
                List.of(new AuthorizationRule("root", Tokens.KEY, null, Set.of(Right.values()))),
                Map.of(),
                bus.admin());
    }
}
