//! Which adapter a job gets: one of those that its scheduler allows, by `--device` or else the best.

use itertools::Itertools;

use super::Adapter;
use crate::{Error, Result};

/// The variables by which a scheduler hands out one maker's cards, with that maker's PCI number.
/// Graphics drivers ignore them. Each counts within what the earlier ones have left.
const VARIABLES: [(&str, u32); 4] = [
    ("CUDA_VISIBLE_DEVICES", 0x10de),
    ("ROCR_VISIBLE_DEVICES", 0x1002),
    ("HIP_VISIBLE_DEVICES", 0x1002),
    ("ZE_AFFINITY_MASK", 0x8086),
];

/// The kinds of adapter, best first.
const KINDS: [&str; 5] = ["discrete", "integrated", "virtual", "other", "software"];

/// An adapter, with what tells it apart from others of its name.
pub(super) struct Card<T> {
    pub adapter: Adapter,
    pub vendor: u32,
    pub handle: T,
}

/// The adapters that this process may use, best first.
pub(super) struct Visible<T> {
    pub cards: Vec<Card<T>>,
    /// The settings that hide a card.
    hiding: Vec<String>,
}

impl<T> Visible<T> {
    /// Filters the cards, by the value of each variable and the UUID of each card.
    pub fn new(
        mut cards: Vec<Card<T>>,
        variable: impl Fn(&str) -> Option<String>,
        uuid: impl Fn(&Adapter) -> Option<String>,
    ) -> Self {
        let (mut hiding, mut given) = (Vec::new(), Vec::new());
        for (name, vendor) in VARIABLES {
            let Some(list) = variable(name) else { continue };
            let (own, others): (Vec<_>, _) = cards.into_iter().partition(|it| it.vendor == vendor);
            let count = own.len();
            cards = listed(own, &list, &uuid);
            hiding.extend((cards.len() < count).then(|| format!("{name}={list}")));
            given.push(vendor);
            cards.extend(others);
        }
        // A job that is kept from a card must not drift to another maker's that it was not given.
        cards.retain(|it| hiding.is_empty() || given.contains(&it.vendor) || !it.adapter.hardware);
        cards.sort_by_key(|card| KINDS.iter().position(|&kind| kind == card.adapter.kind));
        (0..).zip(&mut cards).for_each(|(number, card)| card.adapter.number = number);
        Self { cards, hiding }
    }

    /// The card that `device` names, or else the best.
    pub fn choose(mut self, device: Option<&str>) -> Result<Card<T>> {
        let is_wanted = |Card { adapter, .. }: &Card<T>| match device {
            Some(device) => is_named(adapter, device.trim()),
            // Software would take a thousand times as long as the card that was meant.
            None => adapter.hardware || self.hiding.is_empty(),
        };
        if let Some(place) = self.cards.iter().position(is_wanted) {
            return Ok(self.cards.swap_remove(place));
        }
        let hiding = self.hiding.join(" and ");
        let cause = match (device, &*hiding) {
            (None, "") => {
                let why = "no GPU adapter was found; install a driver, or use ‹backend cpu›";
                return Err(Error::Gpu(why.into()));
            }
            (None, _) => format!("no card is left by {hiding}"),
            (Some(device), "") => format!("‹device› {device:?} matches no adapter"),
            (Some(device), _) => format!("‹device› {device:?} matches no adapter left by {hiding}"),
        };
        let known = self.cards.iter().map(|it| format!("{}: {}", it.adapter.number, it.adapter));
        Err(Error::Gpu(match self.cards.is_empty() {
            true => format!("{cause}; there are none"),
            false => format!("{cause}; the adapters are {}", known.format(", ")),
        }))
    }
}

/// One or two digits are an adapter's number. More are part of a name, as in 4090.
fn is_named(adapter: &Adapter, device: &str) -> bool {
    match device.parse::<usize>() {
        Ok(number) if device.len() <= 2 => number == adapter.number,
        _ => !device.is_empty() && adapter.name.to_lowercase().contains(&device.to_lowercase()),
    }
}

/// The cards that a variable lists, in its order. An entry is a card's place on the PCI bus, counted
/// from 0, or the start of its UUID. As in CUDA, the list ends at an entry that names no card.
fn listed<T>(
    cards: Vec<Card<T>>,
    list: &str,
    uuid: impl Fn(&Adapter) -> Option<String>,
) -> Vec<Card<T>> {
    // One card can appear under several drivers. Without its address, those of one API are counted.
    let api = cards.first().map(|card| card.adapter.api.clone());
    let counted = cards.iter().map(|card| &card.adapter).enumerate();
    let on_bus = counted
        .filter(|(_, it)| Some(&it.api) == api.as_ref())
        .sorted_by_key(|(_, it)| &it.pci_address)
        .dedup_by(|(_, a), (_, b)| a.pci_address.is_some() && a.pci_address == b.pci_address)
        .collect_vec();
    let find = |entry: &str| match entry.parse::<usize>() {
        Ok(place) => on_bus.get(place),
        Err(_) if entry.is_empty() => None,
        Err(_) => on_bus.iter().find(|(_, it)| uuid(it).is_some_and(|id| id.starts_with(entry))),
    };
    let places = list.split(',').map_while(|entry| Some(find(entry.trim())?.0)).collect_vec();
    let mut cards = cards.into_iter().map(Some).collect_vec();
    places.into_iter().filter_map(|place| cards[place].take()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Three cards that are found out of their order on the bus, one of them under a second API too.
    fn choose(
        settings: &[(&str, &str)],
        device: Option<&str>,
    ) -> std::result::Result<char, String> {
        let cards = [
            ('c', "NVIDIA GeForce RTX 4090", "discrete", 0x10de, "vulkan", Some("c1")),
            ('a', "NVIDIA H100", "discrete", 0x10de, "vulkan", Some("0a")),
            ('b', "NVIDIA H100", "discrete", 0x10de, "vulkan", Some("3b")),
            ('x', "NVIDIA H100", "discrete", 0x10de, "dx12", Some("0a")),
            ('i', "Intel Graphics", "integrated", 0x8086, "vulkan", Some("00")),
            ('s', "llvmpipe (LLVM 15)", "software", 0x10005, "vulkan", None),
        ];
        let card = |(handle, name, kind, vendor, api, bus): (_, &str, &str, _, &str, Option<_>)| {
            let adapter = Adapter {
                number: 0,
                name: name.into(),
                kind: kind.into(),
                hardware: kind != "software",
                api: api.into(),
                driver: String::new(),
                pci_address: bus.map(|bus: &str| format!("0000:{bus}:00.0")),
            };
            Card { adapter, vendor, handle }
        };
        let variable = |name: &str| settings.iter().find(|it| it.0 == name).map(|it| it.1.into());
        let uuid = |it: &Adapter| Some(format!("GPU-{}77", &it.pci_address.as_ref()?[5..7]));
        let visible = Visible::new(cards.map(card).into(), variable, uuid);
        visible.choose(device).map(|card| card.handle).map_err(|error| error.to_string())
    }

    #[test]
    fn a_device_is_a_number_or_part_of_a_name() {
        let devices = ["0", "2", "5", "h100", "4090", " LLVM "];
        assert_eq!(
            devices.map(|device| choose(&[], Some(device)).unwrap()),
            ['c', 'b', 's', 'a', 'c', 's']
        );
        assert_eq!(choose(&[], None), Ok('c'));
        for device in ["6", "15", "", "radeon"] {
            let error = choose(&[], Some(device)).unwrap_err();
            assert!(
                error.contains("matches no adapter; the adapters are 0: NVIDIA GeForce"),
                "{error}"
            );
        }
    }

    #[test]
    fn a_job_gets_only_the_cards_that_it_was_given() {
        let given = |list, device| choose(&[("CUDA_VISIBLE_DEVICES", list)], device);
        let lists = ["0", "1", "2", "1,0", "GPU-3b", "1,7,0"];
        assert_eq!(lists.map(|list| given(list, None).unwrap()), ['a', 'b', 'c', 'b', 'b', 'b']);
        assert_eq!(given("1,0", Some("1")), Ok('a'));
        assert_eq!(given("1,7,0", Some("1")), Ok('s'));
        for device in ["4090", "intel"] {
            assert!(
                given("1", Some(device)).unwrap_err().contains("left by CUDA_VISIBLE_DEVICES=1")
            );
        }
        for list in ["", "-1", "3", "NoDevFiles", "GPU-ff", "MIG-3b"] {
            let error = given(list, None).unwrap_err();
            assert!(
                error.starts_with("no card is left by") && error.contains("0: llvmpipe"),
                "{error}"
            );
        }
    }

    /// Slurm sets the variables of all makers alike.
    #[test]
    fn a_variable_concerns_only_its_maker_s_cards() {
        assert_eq!(choose(&[("ROCR_VISIBLE_DEVICES", "1")], None), Ok('c'));
        let all = VARIABLES.map(|(name, _)| (name, "0"));
        assert_eq!((choose(&all, None), choose(&all, Some("1"))), (Ok('a'), Ok('i')));
    }
}
