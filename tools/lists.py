"""The policy's lists. Those in `config.toml` are read at each use, so a change holds at once."""

from dataclasses import dataclass, replace

from wakeful.cognition.rules.policy import ActingSettings, Traits, listed

LISTS = ("allow", "deny", "approval", "untrusted")


@dataclass(frozen=True)
class Lists:
    """The file's and the caller's. Each can only be stricter than the other."""

    layers: tuple[ActingSettings, ...]

    def permit(self, name: str) -> bool:
        return all(listed(name, layer.allow) and not listed(name, layer.deny) for layer in self.layers)

    def marked(self, name: str, traits: Traits) -> Traits:
        approval = any(listed(name, layer.approval) for layer in self.layers)
        untrusted = any(listed(name, layer.untrusted) for layer in self.layers)
        return replace(traits, approval=traits.approval or approval, untrusted=traits.untrusted or untrusted)
