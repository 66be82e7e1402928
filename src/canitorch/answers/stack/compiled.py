"""What `stack` says of packages that need a GPU or a compiler, which are declared and never run."""

from dataclasses import dataclass

from packaging.requirements import Requirement

from canitorch.subjects.installs.builds import TorchBuild
from canitorch.subjects.packages.reading import PackageCensus


@dataclass(frozen=True)
class CompiledPackage:
    table: PackageCensus
    wanted: Requirement
    python: str | None

    @property
    def versions(self) -> list[str]:
        return list(self.wanted.specifier.filter(self.table.versions(self.wanted.name)))

    @property
    def names_its_torch(self) -> bool:
        return any(self.table.torch_of(self.wanted.name, each) for each in self.versions)

    def newest_for(self, torch: str) -> str | None:
        name = self.wanted.name
        fitting = self.table.built_for(name, torch) & self.versions
        usable = fitting.where(lambda e: self.table.admits_python(name, e, self.python))
        return usable[-1] if usable else None

    def fits(self, torch: str) -> bool:
        return bool(self.newest_for(torch) if self.names_its_torch else self.versions)

    def goes_with(self, build: TorchBuild) -> bool:
        """Its wheel was built against the default one."""
        return build.is_read or not self.names_its_torch

    def pins(self, torch: str) -> list[str]:
        newest = self.newest_for(torch)
        return [f"{self.wanted.name}=={newest}"] if newest else []

    def in_words(self, build: TorchBuild) -> str:
        name, stack = self.wanted.name, build.stack
        if newest := self.newest_for(stack.torch):
            cuda = f", whose CUDA is {stack.build.cuda}" if stack.build else ""
            declared = self.table.torch_of(name, newest)
            told = f"{name} {newest} declares torch{declared}, and was not run."
            return f"{told} Its wheel goes with torch's default one for Linux x86-64{cuda}."
        wheel = self.table.wheel(name, self.versions[-1])
        how = "does not say" if wheel and wheel.has_wheel else "is only source, and does not say"
        return (
            f"On the index, {name} {self.versions[-1]} {how} which torch it fits. Build it against "
            f"this one afterwards: pip install --no-build-isolation {name}=={self.versions[-1]}"
        )
