//! Which device links CMake and FindCUDA run, and which relocatable code each of them takes.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::*;

pub const SEPARABLE: &str = "CUDA_SEPARABLE_COMPILATION";
pub const RESOLVES: &str = "CUDA_RESOLVE_DEVICE_SYMBOLS";

/// A target whose code a device link takes, and when.
pub type DeviceInput = (TargetId, Cond);

/// Relocatable code that reaches a binary, and that no device link takes.
pub struct Unlinked {
    pub binary: TargetId,
    pub target: TargetId,
    pub holder: TargetId,
    pub cond: Cond,
    pub through: Span,
}

impl Model<'_> {
    /// Whether nvcc makes PTX or another image for the program to load, which nothing links.
    pub fn compiles_to_images(&self, target: &Target) -> bool {
        let formats = ["PTX", "CUBIN", "FATBIN", "OPTIX"];
        let names_format = |property: &str| {
            let format = property.strip_prefix("CUDA_").and_then(|rest| rest.strip_suffix("_COMPILATION"));
            format.is_some_and(|format| formats.contains(&format))
        };
        (target.kind == TargetKind::Objects && target.properties.keys().any(|name| names_format(name)))
            || target.compiles().into_iter().any(|id| self.compile(id).format != OutputFormat::Object)
    }

    /// When the target's own objects need a device link.
    pub fn is_relocatable(&self, target: &Target) -> Cond {
        self.memo.relocatable.get_or(target.id, || {
            if !target.has_cuda() || self.compiles_to_images(target) {
                return Cond::FALSE;
            }
            self.logic.or(self.is_separable(target), self.has_rdc_flag(target))
        })
    }

    pub fn has_relocatable_code(&self) -> bool {
        *self.memo.has_relocatable.get_or_init(|| self.targets.iter().any(|it| !self.is_relocatable(it).is_false()))
    }

    /// The relocatable code that the target's device link takes.
    pub fn device_link(&self, linker: &Target) -> Rc<[DeviceInput]> {
        self.memo.device_links.get_or(linker.id, || {
            let mut inputs = self.native_device_link(linker);
            if linker.legacy.is_some() {
                inputs.retain(|(input, _)| *input != linker.id);
                inputs.push((linker.id, self.resolves_device_symbols(linker)));
                inputs.extend(self.libraries_named_by_flag(linker));
            }
            inputs.retain(|(_, cond)| !cond.is_false());
            inputs.into()
        })
    }

    /// FindCUDA passes the compile flags to its device link, so a `-l` among them brings in a library's device code.
    fn libraries_named_by_flag(&self, linker: &Target) -> Vec<DeviceInput> {
        let links = self.resolves_device_symbols(linker);
        let flags = if links.is_false() { Rc::default() } else { self.nvcc_flags(linker) };
        let libraries = flags.iter().filter(|flag| flag.name == "l").flat_map(|flag| {
            let named = flag.value.split(',').flat_map(|name| self.targets_named(name));
            named.map(|&id| (id, self.logic.all([links, flag.cond, self.is_relocatable(self.target(id))])))
        });
        libraries.collect()
    }

    /// CMake device-links a target that is separable itself or links a separable static library, unless it is told
    /// otherwise. It leaves out the libraries that have had their own device link.
    fn native_device_link(&self, linker: &Target) -> Vec<DeviceInput> {
        let logic = &self.logic;
        let may_link = self.may_link_natively(linker);
        if may_link.is_false() || linker.kind == TargetKind::Objects {
            return Vec::new();
        }
        let mut members = self.link_line(linker);
        for member in members.iter_mut().filter(|member| member.holder.id != linker.id) {
            member.cond = logic.and(member.cond, !self.resolves_device_symbols(member.holder));
        }
        let separable = members.iter().map(|it| logic.and(it.cond, self.property_is_on(it.holder, SEPARABLE)));
        let links = logic.and(may_link, logic.or(self.property_is_on(linker, RESOLVES), logic.any(separable)));
        members.iter().map(|it| (it.target.id, logic.all([links, it.cond, self.is_relocatable(it.target)]))).collect()
    }

    /// The targets whose device link ends up in the binary, and when it does.
    pub fn device_linkers<'a>(&'a self, binary: &Target) -> Vec<Member<'a>> {
        let mut members = self.members(binary);
        members.retain(|member| !self.device_link(member.target).is_empty());
        members
    }

    /// Empty if the project runs a device link of its own making, since we cannot tell what that takes.
    pub fn unlinked_device_code(&self) -> &[Unlinked] {
        self.memo.unlinked.get_or_init(|| {
            let binaries = self.has_relocatable_code().then(|| self.binaries()).into_iter().flatten();
            let unlinked: Vec<Unlinked> = self.to_judge(binaries).flat_map(|binary| self.unlinked_in(binary)).collect();
            if unlinked.is_empty() || self.device_links_by_hand() { Vec::new() } else { unlinked }
        })
    }

    fn unlinked_in(&self, binary: &Target) -> Vec<Unlinked> {
        let mut linked: FxHashMap<TargetId, Cond> = FxHashMap::default();
        for linker in self.device_linkers(binary) {
            for &(input, cond) in self.device_link(linker.target).iter() {
                let so_far = linked.entry(input).or_insert(Cond::FALSE);
                *so_far = self.logic.or(*so_far, self.logic.and(linker.cond, cond));
            }
        }
        let unlinked = |Member { target, holder, cond, through }| {
            let needed = self.logic.and(cond, self.is_relocatable(target));
            let cond = self.unmet(
                needed,
                self.logic.or(linked.get(&target.id).copied().unwrap_or(Cond::FALSE), self.unread_includes()),
            );
            let is_sure = !cond.is_false() && ![binary, holder, target].iter().any(|it| it.is_opaque);
            is_sure.then_some(Unlinked { binary: binary.id, target: target.id, holder: holder.id, cond, through })
        };
        self.members(binary).into_iter().filter_map(unlinked).collect()
    }

    pub fn device_links_by_hand(&self) -> bool {
        let signs = ["-dlink", "--device-link", "link_separable_compilation", "LINK_SEPARABLE", "CUDA_LINK_EXECUTABLE"];
        *self
            .memo
            .links_by_hand
            .get_or_init(|| self.code_mentions(|command| signs.iter().any(|it| command.contains(it))))
    }
}
